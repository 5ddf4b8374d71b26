-- Starts the simulated Hammerspoon. Its own `sim.*` modules get a `require` that chunks cannot reach.

---@type sim.Native
local native = ...

local publicRequire, load = require, load
---@type table<string, any>
local private = { ["sim.native"] = native }
local environment = setmetatable({}, { __index = _G })

---@param name string
---@return function?
local function compile(name)
  local source = native.source(name)
  return source and assert(load(source, "@" .. name:gsub("%.", "/") .. ".lua", "t", environment))
end

---@param name string
---@return any
function environment.require(name)
  if not name:find("^sim%.") then
    return (publicRequire(name))
  end
  private[name] = private[name] or assert(compile(name))()
  return private[name]
end

table.insert(package.searchers, 2, function(name)
  local unmodelled = environment.require("sim.unmodelled")
  if not name:find("^hs%.") then
    return nil
  end
  local module = compile(name)
  if not module then
    return unmodelled.isExtension(name) and unmodelled.raise(name) or nil
  end
  return function()
    local breakage, members = environment.require("sim.breakage"), module()
    for className, class in pairs(environment.require("sim.skin").classes) do
      breakage.watch(class, className .. ":")
    end
    return unmodelled.fill(breakage.watch(members, name .. "."), name .. ".")
  end
end)

environment.require("sim.main").run()
