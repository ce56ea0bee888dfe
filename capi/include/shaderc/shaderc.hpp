// libshaderc's C++ classes, as owners of the handles in shaderc.h, which documents each function.
#ifndef SHADERC_SHADERC_HPP_
#define SHADERC_SHADERC_HPP_

#include <memory>
#include <string>
#include <vector>

#include "shaderc.h"

namespace shaderc {

namespace detail {
struct Release {
    void operator()(shaderc_compiler_t handle) const { shaderc_compiler_release(handle); }
    void operator()(shaderc_compile_options_t handle) const { shaderc_compile_options_release(handle); }
    void operator()(shaderc_compilation_result_t handle) const { shaderc_result_release(handle); }
};
} // namespace detail

// A module as words, or text as characters. One that is empty has the status null_result_object.
template <typename Element> class CompilationResult {
  public:
    using element_type = Element;
    using const_iterator = const Element *;

    CompilationResult() = default;
    explicit CompilationResult(shaderc_compilation_result_t handle) : handle_(handle) {}

    shaderc_compilation_status GetCompilationStatus() const { return shaderc_result_get_compilation_status(handle_.get()); }
    std::string GetErrorMessage() const { return shaderc_result_get_error_message(handle_.get()); }
    size_t GetNumWarnings() const { return shaderc_result_get_num_warnings(handle_.get()); }
    size_t GetNumErrors() const { return shaderc_result_get_num_errors(handle_.get()); }

    const_iterator begin() const { return reinterpret_cast<const_iterator>(shaderc_result_get_bytes(handle_.get())); }
    const_iterator end() const { return begin() + shaderc_result_get_length(handle_.get()) / sizeof(Element); }
    const_iterator cbegin() const { return begin(); }
    const_iterator cend() const { return end(); }

  private:
    std::unique_ptr<shaderc_compilation_result, detail::Release> handle_;
};

using SpvCompilationResult = CompilationResult<uint32_t>;
using AssemblyCompilationResult = CompilationResult<char>;
using PreprocessedSourceCompilationResult = CompilationResult<char>;

class CompileOptions {
  public:
    class IncluderInterface {
      public:
        virtual shaderc_include_result *GetInclude(const char *name, shaderc_include_type, const char *asking, size_t depth) = 0;
        virtual void ReleaseInclude(shaderc_include_result *) = 0;
        virtual ~IncluderInterface() = default;
    };

    CompileOptions() : handle_(shaderc_compile_options_initialize()) {}
    CompileOptions(const CompileOptions &other)
        : handle_(shaderc_compile_options_clone(other.handle_.get())), includer_(other.includer_) {}
    CompileOptions(CompileOptions &&) = default;

    // Copies of the options share it.
    void SetIncluder(std::unique_ptr<IncluderInterface> &&includer) {
        includer_ = std::move(includer);
        shaderc_compile_options_set_include_callbacks(handle_.get(), resolve, release, includer_.get());
    }

    void AddMacroDefinition(const char *name, size_t name_length, const char *value, size_t value_length) {
        shaderc_compile_options_add_macro_definition(handle_.get(), name, name_length, value, value_length);
    }
    void AddMacroDefinition(const std::string &name, const std::string &value = "") {
        AddMacroDefinition(name.data(), name.size(), value.data(), value.size());
    }

    void SetSourceLanguage(shaderc_source_language language) {
        shaderc_compile_options_set_source_language(handle_.get(), language);
    }
    void SetForcedVersionProfile(int version, shaderc_profile profile) {
        shaderc_compile_options_set_forced_version_profile(handle_.get(), version, profile);
    }
    void SetTargetEnvironment(shaderc_target_env target, uint32_t version) {
        shaderc_compile_options_set_target_env(handle_.get(), target, version);
    }
    void SetTargetSpirv(shaderc_spirv_version version) {
        shaderc_compile_options_set_target_spirv(handle_.get(), version);
    }
    void SetOptimizationLevel(shaderc_optimization_level level) {
        shaderc_compile_options_set_optimization_level(handle_.get(), level);
    }
    void SetGenerateDebugInfo() { shaderc_compile_options_set_generate_debug_info(handle_.get()); }
    void SetSuppressWarnings() { shaderc_compile_options_set_suppress_warnings(handle_.get()); }
    void SetWarningsAsErrors() { shaderc_compile_options_set_warnings_as_errors(handle_.get()); }
    void SetLimit(shaderc_limit limit, int value) { shaderc_compile_options_set_limit(handle_.get(), limit, value); }
    void SetMaxIdBound(uint32_t bound) { shaderc_compile_options_set_max_id_bound(handle_.get(), bound); }
    void SetBindingBase(shaderc_uniform_kind kind, uint32_t base) {
        shaderc_compile_options_set_binding_base(handle_.get(), kind, base);
    }
    void SetBindingBaseForStage(shaderc_shader_kind stage, shaderc_uniform_kind kind, uint32_t base) {
        shaderc_compile_options_set_binding_base_for_stage(handle_.get(), stage, kind, base);
    }
    void SetHlslRegisterSetAndBinding(const std::string &name, const std::string &set, const std::string &binding) {
        shaderc_compile_options_set_hlsl_register_set_and_binding(handle_.get(), name.c_str(), set.c_str(), binding.c_str());
    }
    void SetHlslRegisterSetAndBindingForStage(shaderc_shader_kind stage, const std::string &name, const std::string &set, const std::string &binding) {
        shaderc_compile_options_set_hlsl_register_set_and_binding_for_stage(handle_.get(), stage, name.c_str(), set.c_str(), binding.c_str());
    }
    void SetAutoBindUniforms(bool on) { shaderc_compile_options_set_auto_bind_uniforms(handle_.get(), on); }
    void SetAutoMapLocations(bool on) { shaderc_compile_options_set_auto_map_locations(handle_.get(), on); }
    void SetAutoSampledTextures(bool on) {
        shaderc_compile_options_set_auto_combined_image_sampler(handle_.get(), on);
    }
    void SetPreserveBindings(bool on) { shaderc_compile_options_set_preserve_bindings(handle_.get(), on); }
    void SetHlslIoMapping(bool on) { shaderc_compile_options_set_hlsl_io_mapping(handle_.get(), on); }
    void SetHlslOffsets(bool on) { shaderc_compile_options_set_hlsl_offsets(handle_.get(), on); }
    void SetHlslFunctionality1(bool on) { shaderc_compile_options_set_hlsl_functionality1(handle_.get(), on); }
    void SetHlsl16BitTypes(bool on) { shaderc_compile_options_set_hlsl_16bit_types(handle_.get(), on); }
    void SetVulkanRulesRelaxed(bool on) { shaderc_compile_options_set_vulkan_rules_relaxed(handle_.get(), on); }
    void SetInvertY(bool on) { shaderc_compile_options_set_invert_y(handle_.get(), on); }
    void SetNanClamp(bool on) { shaderc_compile_options_set_nan_clamp(handle_.get(), on); }

  private:
    friend class Compiler;

    static shaderc_include_result *resolve(void *includer, const char *name, int type, const char *asking, size_t depth) {
        return static_cast<IncluderInterface *>(includer)->GetInclude(name, shaderc_include_type(type), asking, depth);
    }
    static void release(void *includer, shaderc_include_result *result) {
        static_cast<IncluderInterface *>(includer)->ReleaseInclude(result);
    }

    std::unique_ptr<shaderc_compile_options, detail::Release> handle_;
    std::shared_ptr<IncluderInterface> includer_;
};

class Compiler {
  public:
    Compiler() : handle_(shaderc_compiler_initialize()) {}

    bool IsValid() const { return handle_ != nullptr; }

    SpvCompilationResult CompileGlslToSpv(
        const char *text, size_t size, shaderc_shader_kind kind, const char *name, const CompileOptions &options) const {
        return run<uint32_t>(shaderc_compile_into_spv, text, size, kind, name, "main", options.handle_.get());
    }
    SpvCompilationResult CompileGlslToSpv(
        const char *text, size_t size, shaderc_shader_kind kind, const char *name, const char *entry_point, const CompileOptions &options) const {
        return run<uint32_t>(shaderc_compile_into_spv, text, size, kind, name, entry_point, options.handle_.get());
    }
    SpvCompilationResult CompileGlslToSpv(
        const char *text, size_t size, shaderc_shader_kind kind, const char *name) const {
        return run<uint32_t>(shaderc_compile_into_spv, text, size, kind, name, "main", nullptr);
    }
    SpvCompilationResult CompileGlslToSpv(
        const std::string &text, shaderc_shader_kind kind, const char *name, const CompileOptions &options) const {
        return run<uint32_t>(shaderc_compile_into_spv, text.data(), text.size(), kind, name, "main", options.handle_.get());
    }
    SpvCompilationResult CompileGlslToSpv(
        const std::string &text, shaderc_shader_kind kind, const char *name, const char *entry_point, const CompileOptions &options) const {
        return run<uint32_t>(shaderc_compile_into_spv, text.data(), text.size(), kind, name, entry_point, options.handle_.get());
    }
    SpvCompilationResult CompileGlslToSpv(
        const std::string &text, shaderc_shader_kind kind, const char *name) const {
        return run<uint32_t>(shaderc_compile_into_spv, text.data(), text.size(), kind, name, "main", nullptr);
    }

    AssemblyCompilationResult CompileGlslToSpvAssembly(
        const char *text, size_t size, shaderc_shader_kind kind, const char *name, const CompileOptions &options) const {
        return run<char>(shaderc_compile_into_spv_assembly, text, size, kind, name, "main", options.handle_.get());
    }
    AssemblyCompilationResult CompileGlslToSpvAssembly(
        const char *text, size_t size, shaderc_shader_kind kind, const char *name, const char *entry_point, const CompileOptions &options) const {
        return run<char>(shaderc_compile_into_spv_assembly, text, size, kind, name, entry_point, options.handle_.get());
    }
    AssemblyCompilationResult CompileGlslToSpvAssembly(
        const std::string &text, shaderc_shader_kind kind, const char *name, const CompileOptions &options) const {
        return run<char>(shaderc_compile_into_spv_assembly, text.data(), text.size(), kind, name, "main", options.handle_.get());
    }
    AssemblyCompilationResult CompileGlslToSpvAssembly(
        const std::string &text, shaderc_shader_kind kind, const char *name, const char *entry_point, const CompileOptions &options) const {
        return run<char>(shaderc_compile_into_spv_assembly, text.data(), text.size(), kind, name, entry_point, options.handle_.get());
    }

    PreprocessedSourceCompilationResult PreprocessGlsl(
        const char *text, size_t size, shaderc_shader_kind kind, const char *name, const CompileOptions &options) const {
        return run<char>(shaderc_compile_into_preprocessed_text, text, size, kind, name, "main", options.handle_.get());
    }
    PreprocessedSourceCompilationResult PreprocessGlsl(
        const std::string &text, shaderc_shader_kind kind, const char *name, const CompileOptions &options) const {
        return run<char>(shaderc_compile_into_preprocessed_text, text.data(), text.size(), kind, name, "main", options.handle_.get());
    }

    SpvCompilationResult AssembleToSpv(const char *text, size_t size, const CompileOptions &options = {}) const {
        return SpvCompilationResult(shaderc_assemble_into_spv(handle_.get(), text, size, options.handle_.get()));
    }
    SpvCompilationResult AssembleToSpv(const std::string &text, const CompileOptions &options = {}) const {
        return AssembleToSpv(text.data(), text.size(), options);
    }

  private:
    template <typename Element, typename Function, typename... Arguments>
    CompilationResult<Element> run(Function function, Arguments... arguments) const {
        return CompilationResult<Element>(function(handle_.get(), arguments...));
    }

    std::unique_ptr<shaderc_compiler, detail::Release> handle_;
};

} // namespace shaderc

#endif
