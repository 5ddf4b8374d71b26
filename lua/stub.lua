-- Sent with every call. `loader` and `sources` come along when this version may not be resident.
---@type string, string, string, string, table?
local hash, mark, request, loader, sources = ...
local resident = (package.loaded["macos-agent"] or {})[hash]
  or sources and assert(load(loader, "=loader.lua", "t"))(hash, sources)
return "\n" .. mark .. (resident and resident.serve(request) or "not loaded")
