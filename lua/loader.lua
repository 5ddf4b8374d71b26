-- Makes one version of the modules resident, apart from the user's modules and from other versions.

---@class Resident
---@field serve fun(request: string): string Answers a JSON request with a JSON reply.
---@field retire fun() Stops whatever the version has running.

local KEPT_VERSIONS = 4

---@type string, table<string, string>
local hash, sources = ...

---@type table<string, any>
local modules = {}

---Stands in for `require` inside our modules, so that their names never enter `package.loaded`.
---@param name string
---@return any
local function import(name)
  if not modules[name] and not sources[name] then
    -- Once, since Hammerspoon logs each `require`.
    modules[name] = require(name)
  elseif not modules[name] then
    modules[name] = assert(load("local require = ...; " .. sources[name], "=" .. name .. ".lua", "t"))(import)
  end
  return modules[name]
end

---@type Resident
local resident = import("main")

-- Maps hashes to versions, and lists the hashes oldest first. Every version relies on this shape.
local versions = package.loaded["macos-agent"] or {}
package.loaded["macos-agent"] = versions
versions[hash] = resident
versions[#versions + 1] = hash
if #versions > KEPT_VERSIONS then
  local oldest = table.remove(versions, 1)
  pcall(versions[oldest].retire)
  versions[oldest] = nil
end
return resident
