---@type vim.lsp.Config
return {
	cmd = { "shaderc-rs", "lsp" },
	filetypes = { "glsl", "hlsl" },
	root_markers = { "shaders.manifest", "compile_commands.json", ".git" },
}
