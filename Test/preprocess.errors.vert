// run: -E --error-format human
#version 450
#define PAIR(a, b) a b
#define PAIR(a, b) b a
#define GL_mine
PAIR(1)
#if 1 +
#elif 2 / 0
#else
#else
#endif
#inclde "a.h"
#include "absent.h"
#error the last straw
#ifdef OPEN
