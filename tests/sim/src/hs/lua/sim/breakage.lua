-- Records which `hs.*` functions chunks use, and makes those of `broken_functions` raise.

local native = require("sim.native")

local breakage = {}

---@type table<function, true>
local wrappers = {}

--- The app's own calls stand for native code, and never break. A tail call leaves no trace of its
--- caller, so they are known by their depth as well as by their source.
local depth = 0
local leaving = setmetatable({}, {
  __close = function()
    depth = depth - 1
  end,
})

---@param members table A module or a class.
---@param prefix string Such as `hs.window.` or `hs.window:`.
---@return table members
function breakage.watch(members, prefix)
  for name, member in next, native.watchesFunctions() and members or {} do
    if type(member) == "function" and not wrappers[member] and not name:find("^__") then
      members[name] = function(...)
        local source = (debug.getinfo(2, "S") or {}).source or ""
        local isOwn = depth > 0 or source:find("^@hs/") or source:find("^@sim/")
        if not isOwn and native.useFunction(prefix .. name) then
          error(prefix .. name .. " is broken", 2)
        end
        depth = depth + 1
        local _ <close> = leaving
        return member(...)
      end
      wrappers[members[name]] = true
    end
  end
  return members
end

return breakage
