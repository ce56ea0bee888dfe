/* The statuses of a compile are declared with the rest. */
#include "shaderc.h"
