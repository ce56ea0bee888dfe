/* No declaration needs a mark to be imported. */
#ifndef SHADERC_EXPORT
#define SHADERC_EXPORT
#endif
