// A client of libshaderc's C++ classes.
#include <cassert>
#include <shaderc/env.h>
#include <shaderc/shaderc.hpp>
#include <shaderc/status.h>

#include "spirv.h"

struct Includer : shaderc::CompileOptions::IncluderInterface {
  shaderc_include_result found{"n.h", 3, "#define N (M + 1)", 17, nullptr};
  shaderc_include_result *GetInclude(const char *, shaderc_include_type, const char *, size_t) override { return &found; }
  void ReleaseInclude(shaderc_include_result *) override {}
};

int main() {
  std::string source = "#version 450\n#include \"n.h\"\nlayout(binding = 2) buffer B { int x; };\nvoid main() { x = N; }";
  shaderc::Compiler compiler;
  shaderc::CompileOptions first;
  first.SetIncluder(std::make_unique<Includer>());
  first.AddMacroDefinition("M", "41");
  shaderc::CompileOptions options(first);
  options.SetBindingBase(shaderc_uniform_kind_storage_buffer, 5);

  auto text = compiler.CompileGlslToSpvAssembly(source, shaderc_compute_shader, "a.comp", options);
  auto module = compiler.AssembleToSpv(std::string(text.begin(), text.end()));
  size_t size = 4 * (module.end() - module.begin());
  assert(has_constant(module.begin(), size, 42) && has_binding(module.begin(), size, 7));

  module = compiler.CompileGlslToSpv(source, shaderc_compute_shader, "a.comp");
  assert(module.GetNumErrors() > 0 && module.GetErrorMessage().find("a.comp:2") == 0);
  assert(shaderc::SpvCompilationResult().GetCompilationStatus() == shaderc_compilation_status_null_result_object);
}
