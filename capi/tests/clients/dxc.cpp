// A client of libdxcompiler. What it asserts holds for DXC's own library too.
#include "dxc.h"

#include <cassert>
#include <clocale>
#include <cstring>
#include <filesystem>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "spirv.h"

template <class T> struct Ref {
  T *object = nullptr;
  ~Ref() { if (object) object->release(); }
  T **operator&() { return &object; }
  T *operator->() { return object; }
  operator T *() { return object; }
};

static Utils *utils;
static Compiler3 *compiler;
static const std::string SOURCE = "RWBuffer<uint> b;\n[numthreads(1, 1, 1)] void go() { b[0] = N; }";

// Headers that are in no file.
struct Headers : Handler {
  std::map<std::wstring, std::string> texts;
  std::vector<std::wstring> asked;
  uint32_t references = 1;
  Status query(const Guid &, void *) override { return NO_INTERFACE; }
  unsigned long add_ref() override { return ++references; }
  unsigned long release() override { return --references; }
  Status load(const wchar_t *name, Blob **blob) override {
    asked.push_back(name);
    return texts.count(name) ? utils->pin(texts[name].data(), texts[name].size(), UTF8, blob) : NOT_FOUND;
  }
};

static Status compile(const std::string &text, std::vector<const wchar_t *> words, Handler *handler, Result **result) {
  words.insert(words.begin(), {L"-spirv", L"-T", L"cs_6_0", L"-E", L"go"});
  Buffer source{text.data(), text.size(), UTF8};
  Status status;
  assert(compiler->compile(&source, words.data(), words.size(), handler, Result::ID, result) == OK);
  assert((*result)->status(&status) == OK);
  return status;
}

static bool stores(Result *result, uint32_t value) {
  Ref<Blob> module;
  return result->product(&module) == OK && has_constant(module->bytes(), module->size(), value);
}

static bool says(Result *result, Kind kind, const char *words) {
  Ref<Utf8> text;
  return result->output(kind, Utf8::ID, &text, nullptr) == OK && strstr(text->string(), words);
}

static void objects_have_one_identity_and_one_count() {
  Ref<Version> version;
  Ref<Unknown> first, second, none;
  uint32_t major, minor;
  assert(compiler->query(Version::ID, &version) == OK && version->version(&major, &minor) == OK && major == 1 && minor >= 8);
  assert(compiler->query(Unknown::ID, &first) == OK && version->query(Unknown::ID, &second) == OK);
  assert(first.object == second.object && version->add_ref() == 5 && compiler->release() == 4);
  assert(compiler->query(Utils::ID, &none) == NO_INTERFACE && !none.object);
  assert(DxcCreateInstance(Utils::ID, Utils::ID, &none) == NO_CLASS);
}

static void blobs_keep_their_bytes_and_convert() {
  const char16_t text[] = u"h\u00e9\U0001f600";
  Ref<Blob> pinned, wide, moved, part, absent;
  Ref<Utf8> narrow;
  assert(utils->pin(text, sizeof text, UTF16, &pinned) == OK && pinned->bytes() == (const char *)text);
  assert(utils->copy("h\u00e9\U0001f600", 7, UTF8, &moved) == OK && moved->size() == 8);
  assert(utils->as_wide(moved, &wide) == OK && std::wstring((const wchar_t *)wide->bytes()) == L"h\u00e9\U0001f600");
  assert(utils->as_utf8(moved, &narrow) == OK && narrow->length() == 7);
  Bool is_known[] = {false, true};
  uint32_t code_page;
  assert(narrow->encoding(is_known, &code_page) == OK && is_known[0] && is_known[1] && code_page == UTF8);

  Blob *whole;
  assert(utils->move(memcpy(CoTaskMemAlloc(6), "abcdef", 6), nullptr, 6, 0, &whole) == OK);
  assert(utils->part(whole, 4, 3, &absent) == INVALID && utils->part(whole, 2, 3, &part) == OK);
  whole->release();
  assert(std::string(part->bytes(), part->size()) == "cde");
  assert(utils->load(L"no such file", nullptr, &absent) == NOT_FOUND);
}

static void results_have_a_status_and_outputs() {
  Ref<Result> good, bad, refused, text;
  Ref<Blob> messages, module, name;
  assert(compile(SOURCE + '\0', {L"-DN=77", L"-Fo", L"a.spv"}, nullptr, &good) == OK && stores(good, 77));
  assert(good->messages(&messages) == OK && messages->size() == 0 && !messages->bytes() && says(good, ERRORS, ""));
  assert(good->has(OBJECT) && !good->has(PDB));
  assert(good->output(OBJECT, Unknown::ID, &module, &name) == OK && std::wstring((const wchar_t *)name->bytes()) == L"a.spv");
  assert(compile(SOURCE, {L"a.hlsl"}, nullptr, &bad) == FAILED && says(bad, ERRORS, "a.hlsl:2:42: error"));
  assert(compile(SOURCE, {L"-nonsense"}, nullptr, &refused) == INVALID && says(refused, ERRORS, "-nonsense"));
  assert(compile(SOURCE, {L"-P", L"-DN=77", L"a.hlsl"}, nullptr, &text) == OK && says(text, HLSL, "b[0] = 77"));
}

static std::wstring native(const wchar_t *path) { return std::filesystem::path(path).make_preferred().wstring(); }

static void the_handler_is_asked_for_each_path_in_turn() {
  Headers headers;
  // Two files with one text are still two files.
  headers.texts[native(L"./lib/a.h")] = headers.texts[native(L"./lib/b.h")] = "#pragma once\n+ 21\n";
  Ref<Result> result, missing;
  std::string source = "static const uint N = 0\n#include \"a.h\"\n#include <b.h>\n#include <a.h>\n;" + SOURCE;
  assert(compile(source, {L"src/main.hlsl", L"-I", L"lib"}, &headers, &result) == OK && stores(result, 42));
  assert(headers.asked[0] == native(L"./src/a.h") && headers.asked[1] == native(L"./lib/a.h") && headers.references == 1);
  Ref<Handler> disk;
  assert(utils->default_handler(&disk) == OK && compile(source, {}, disk, &missing) == FAILED && says(missing, ERRORS, "a.h"));
}

static void the_older_interface_and_built_arguments_compile() {
  const wchar_t *words[] = {L"-spirv"};
  Define defines[] = {{L"M", nullptr}, {L"N", L"M + 90"}};
  Ref<Compiler> older;
  Ref<Blob> source, text;
  Ref<Result> compiled, preprocessed, built;
  Ref<Arguments> arguments;
  assert(compiler->query(Compiler::ID, &older) == OK && utils->copy(SOURCE.data(), SOURCE.size(), UTF8, &source) == OK);
  assert(older->compile(source, L"a.hlsl", L"go", L"cs_6_0", words, 1, defines, 2, nullptr, &compiled) == OK && stores(compiled, 91));
  assert(older->preprocess(source, L"a.hlsl", nullptr, 0, defines, 2, nullptr, &preprocessed) == OK);
  assert(preprocessed->product(&text) == OK && strstr(text->bytes(), "1 + 90"));

  Buffer buffer{SOURCE.data(), SOURCE.size(), 0};
  assert(utils->arguments(L"a.hlsl", L"go", L"cs_6_0", nullptr, 0, defines, 2, &arguments) == OK && arguments->add(words, 1) == OK);
  assert(compiler->compile(&buffer, arguments->words(), arguments->count(), nullptr, Result::ID, &built) == OK && stores(built, 91));
}

static void threads_share_a_compiler() {
  std::vector<std::thread> threads;
  for (uint32_t value = 100; value < 104; value++)
    threads.emplace_back([value] {
      Ref<Result> result;
      assert(compile(SOURCE, {(L"-DN=" + std::to_wstring(value)).c_str()}, nullptr, &result) == OK && stores(result, value));
    });
  for (auto &thread : threads) thread.join();
}

int main() {
  setlocale(LC_CTYPE, "C.UTF-8");
  assert(DxcCreateInstance(UTILS, Utils::ID, &utils) == OK && DxcCreateInstance(COMPILER, Compiler3::ID, &compiler) == OK);
  objects_have_one_identity_and_one_count();
  blobs_keep_their_bytes_and_convert();
  results_have_a_status_and_outputs();
  the_handler_is_asked_for_each_path_in_turn();
  the_older_interface_and_built_arguments_compile();
  threads_share_a_compiler();
  assert(compiler->release() == 0 && utils->release() == 0);
}
