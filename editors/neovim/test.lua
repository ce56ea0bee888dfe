-- Drives the server through Neovim's own client:
--
--     nvim --clean --headless -l editors/neovim/test.lua PROGRAM

local here = vim.fs.dirname(vim.fs.abspath(arg[0]))
vim.opt.runtimepath:append(here)
vim.cmd.runtime("ftdetect/shaderc_rs.lua")
vim.cmd.filetype("on")
vim.o.swapfile = false
vim.env.PATH = vim.fs.dirname(vim.fs.abspath(arg[1])) .. ":" .. vim.env.PATH
vim.lsp.enable("shaderc_rs")

---@param what string
---@param is_done fun(): boolean
local function await(what, is_done)
	assert(vim.wait(20000, is_done, 10), "timed out: " .. what)
	print("ok: " .. what .. "\n")
end

---@param text string
local function move_to(text)
	vim.fn.cursor(1, 1)
	assert(vim.fn.search([[\V]] .. text, "c") > 0, text)
end

---@param text string
---@return boolean
local function has(text)
	return vim.fn.search([[\V]] .. text, "cnw") > 0
end

---@param name string
local function open(name)
	vim.cmd.edit(vim.fs.joinpath(here, "..", "example", name))
	await("attaches to " .. name, function()
		return #vim.lsp.get_clients({ bufnr = 0 }) == 1
	end)
end

---@param line string
local function type_before_return(line)
	move_to("return")
	vim.api.nvim_put({ line }, "l", false, false)
end

---@param words string
local function await_error(words)
	await("reports " .. words, function()
		local found = vim.diagnostic.get(0)
		return #found == 1 and found[1].message:find(words, 1, true) ~= nil
	end)
end

local function await_no_error()
	await("reports nothing", function()
		return #vim.diagnostic.get(0) == 0
	end)
end

---@param words string
local function await_window(words)
	await("shows " .. words, function()
		local window = vim.b.lsp_floating_preview
		local lines = window and vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true)
		return table.concat(lines or {}, "\n"):find(words, 1, true) ~= nil
	end)
	vim.api.nvim_win_close(vim.b.lsp_floating_preview, true)
end

open("light.hlsl")
local shader = vim.api.nvim_get_current_buf()

move_to("albedoMap.Sample")
vim.lsp.buf.hover()
await_window("set 0, binding 16")

move_to("input.position)")
vim.lsp.buf.signature_help()
await_window("float3 shade(Light light, float3 normal, float3 position)")

await("dims the skipped group", function()
	move_to("shadowMap.SampleCmp")
	local row, column = unpack(vim.api.nvim_win_get_cursor(0))
	local tokens = vim.lsp.semantic_tokens.get_at_pos(0, row - 1, column) or {}
	return #tokens > 0 and tokens[1].type == "comment"
end)

type_before_return("/* é😀 */ colour *= albdeo.a;")
await_error("`albdeo` is not declared")
vim.lsp.buf.code_action({ apply = true })
await("applies the fix", function()
	return has("/* é😀 */ colour *= albedo.a;")
end)
await_no_error()

type_before_return("float near = lights[0].")
await_error("expected")
vim.fn.cursor(0, vim.fn.col("$"))
local place = vim.lsp.util.make_position_params(0, "utf-8")
place.position.character = #vim.api.nvim_get_current_line()
local _, answer = next(vim.lsp.buf_request_sync(0, "textDocument/completion", place, 20000) or {})
local members = vim.iter(answer.result.items):map(function(item)
	return item.label
end)
assert(members:join(" ") == "colour position radius")
vim.api.nvim_del_current_line()
await_no_error()

move_to("shade(")
vim.lsp.buf.rename("illuminate")
await("renames", function()
	return has("illuminate(")
end)
vim.lsp.buf.definition()
await("goes to the definition", function()
	return vim.endswith(vim.api.nvim_buf_get_name(0), "lights.hlsli")
end)
assert(vim.startswith(vim.api.nvim_get_current_line(), "float3 illuminate("))

vim.cmd.substitute("/illuminate/shade/")
vim.api.nvim_set_current_buf(shader)
await_error("`illuminate` is not declared")

open("sky.frag")
type_before_return("int steps = 0.5;")
await_error("convert it explicitly")
