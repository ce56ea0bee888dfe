vim.filetype.add({
	extension = { hlsl = "hlsl", hlsli = "hlsl", mesh = "glsl", task = "glsl" },
})
