-- Makes the use of a real API that is not imitated fail loudly, where a misspelt name is merely nil.

local native = require("sim.native")
local realNames = require("sim.real_names")

local unmodelled = {}

--- Raises, and makes the client fail even if the chunk catches the error.
---@param what string
function unmodelled.raise(what)
  native.notModelled(what)
  error("simulator: not modelled: " .. what, 0)
end

--- Whether Hammerspoon has a module of this name, or one that contains it.
---@param name string Such as `hs.socket`.
---@return boolean
function unmodelled.isExtension(name)
  local extension = name:match("^hs%.([%w_]+)")
  return extension ~= nil and realNames.extensions:find("%f[%S]" .. extension .. "%f[%s\0]") ~= nil
end

--- A value that raises as soon as it is called or indexed.
---@param what string
---@return table
function unmodelled.trap(what)
  local function spring()
    unmodelled.raise(what)
  end
  return setmetatable({}, { __call = spring, __index = spring, __pairs = spring })
end

--- Puts a trap in place of each real member that a module or class lacks.
---@param members table
---@param prefix string Such as `hs.window.` or `hs.window:`.
---@return table
function unmodelled.fill(members, prefix)
  for name in (realNames[prefix] or ""):gmatch("%S+") do
    if rawget(members, name) == nil then
      rawset(members, name, unmodelled.trap(prefix .. name))
    end
  end
  return members
end

return unmodelled
