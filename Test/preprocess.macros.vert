// run: -E -DGIVEN=3
#version 450
#extension GL_GOOGLE_include_directive : require
#include "include/guarded.h"
#include "include/guarded.h"
#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)
#define SELF SELF + 1
#if JOIN(GI, VEN) * 2 == 6 && !defined(ABSENT)
JOIN(vec, GIVEN) v = JOIN(vec, GIVEN)(TWICE(SELF));
#else
#error not taken
#endif
#line 100
int line = __LINE__;
