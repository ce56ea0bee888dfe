#ifndef GUARDED_H
#define GUARDED_H
#define TWICE(x) (2 * (x))
const int once = 1;
#endif
