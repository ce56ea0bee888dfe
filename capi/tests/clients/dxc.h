// The part of DXC's interfaces that the client uses. An engine has all of them from DXC's `dxcapi.h`.
#pragma once
#include <cstddef>
#include <cstdint>

struct Guid { uint32_t a; uint16_t b, c; uint8_t d[8]; };
struct Buffer { const void *bytes; size_t size; uint32_t code_page; };
struct Define { const wchar_t *name, *value; };
using Status = uint32_t;
#ifdef _WIN32
using Bool = int;
extern "C" void *CoTaskMemAlloc(size_t);
#else
#include <cstdlib>
using Bool = bool;
#define CoTaskMemAlloc malloc
#endif
using Words = const wchar_t *const *;

enum : Status { OK, NO_INTERFACE = 0x80004002, FAILED = 0x80004005, NO_CLASS = 0x80040154, NOT_FOUND = 0x80070002, INVALID = 0x80070057 };
enum : uint32_t { UTF8 = 65001, UTF16 = 1200 };
enum Kind : uint32_t { OBJECT = 1, ERRORS = 2, PDB = 3, HLSL = 6, TEXT = 7 };

constexpr Guid COMPILER{0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
constexpr Guid UTILS{0x6245d6af, 0x66e0, 0x48fd, {0x80, 0xb4, 0x4d, 0x27, 0x17, 0x96, 0x74, 0x8c}};

struct Unknown {
  static constexpr Guid ID{0, 0, 0, {0xc0, 0, 0, 0, 0, 0, 0, 0x46}};
  virtual Status query(const Guid &, void *) = 0;
  virtual unsigned long add_ref() = 0;
  virtual unsigned long release() = 0;
};

struct Blob : Unknown {
  virtual const char *bytes() = 0;
  virtual size_t size() = 0;
};

struct Utf8 : Blob {
  static constexpr Guid ID{0x3da636c9, 0xba71, 0x4024, {0xa3, 0x01, 0x30, 0xcb, 0xf1, 0x25, 0x30, 0x5b}};
  virtual Status encoding(Bool *, uint32_t *) = 0;
  virtual const char *string() = 0;
  virtual size_t length() = 0;
};

struct Handler : Unknown {
  virtual Status load(const wchar_t *, Blob **) = 0;
};

struct Arguments : Unknown {
  virtual Words words() = 0;
  virtual uint32_t count() = 0;
  virtual Status add(Words, uint32_t) = 0;
};

struct Result : Unknown {
  static constexpr Guid ID{0x58346cda, 0xdde7, 0x4497, {0x94, 0x61, 0x6f, 0x87, 0xaf, 0x5e, 0x06, 0x59}};
  virtual Status status(Status *) = 0;
  virtual Status product(Blob **) = 0;
  virtual Status messages(Blob **) = 0;
  virtual Bool has(Kind) = 0;
  virtual Status output(Kind, const Guid &, void *, Blob **name) = 0;
};

struct Utils : Unknown {
  static constexpr Guid ID{0x4605c4cb, 0x2019, 0x492a, {0xad, 0xa4, 0x65, 0xf2, 0x0b, 0xb7, 0xd6, 0x7f}};
  virtual Status part(Blob *, uint32_t offset, uint32_t size, Blob **) = 0;
  virtual Status pin(const void *, uint32_t size, uint32_t code_page, Blob **) = 0;
  virtual Status move(void *, Unknown *allocator, uint32_t size, uint32_t code_page, Blob **) = 0;
  virtual Status copy(const void *, uint32_t size, uint32_t code_page, Blob **) = 0;
  virtual Status load(const wchar_t *, uint32_t *code_page, Blob **) = 0;
  virtual void stream() = 0;
  virtual Status default_handler(Handler **) = 0;
  virtual Status as_utf8(Blob *, Utf8 **) = 0;
  virtual Status as_wide(Blob *, Blob **) = 0;
  virtual void container_part() = 0;
  virtual void reflection() = 0;
  virtual Status arguments(const wchar_t *name, const wchar_t *entry, const wchar_t *profile, Words, uint32_t,
                           const Define *, uint32_t, Arguments **) = 0;
};

struct Compiler : Unknown {
  static constexpr Guid ID{0x8c210bf3, 0x011f, 0x4422, {0x8d, 0x70, 0x6f, 0x9a, 0xcb, 0x8d, 0xb6, 0x17}};
  virtual Status compile(Blob *, const wchar_t *name, const wchar_t *entry, const wchar_t *profile, Words, uint32_t,
                         const Define *, uint32_t, Handler *, Result **) = 0;
  virtual Status preprocess(Blob *, const wchar_t *name, Words, uint32_t, const Define *, uint32_t, Handler *, Result **) = 0;
};

struct Compiler3 : Unknown {
  static constexpr Guid ID{0x228b4687, 0x5a6a, 0x4730, {0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54}};
  virtual Status compile(const Buffer *, Words, uint32_t, Handler *, const Guid &, Result **) = 0;
};

struct Version : Unknown {
  static constexpr Guid ID{0xb04f5b50, 0x2059, 0x4f12, {0xa8, 0xff, 0xa1, 0xe0, 0xcd, 0xe1, 0xcc, 0x7e}};
  virtual Status version(uint32_t *major, uint32_t *minor) = 0;
};

extern "C" Status DxcCreateInstance(const Guid &, const Guid &, void *);
