/* The environments and versions are declared with the rest. */
#include "shaderc.h"
