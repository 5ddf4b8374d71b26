-- What `hs.eventtap` and its events share: modifier flags and UTF-16.

local skin = require("sim.skin")

local input = {}

--- Each modifier's name, symbol, long name and `CGEventFlags` bit.
input.MODIFIERS = {
  { name = "cmd", symbol = "⌘", long = "command", bit = 1 << 20 },
  { name = "ctrl", symbol = "⌃", long = "control", bit = 1 << 18 },
  { name = "alt", symbol = "⌥", long = "option", bit = 1 << 19 },
  { name = "shift", symbol = "⇧", long = "shift", bit = 1 << 17 },
  { name = "fn", symbol = "fn", long = "fn", bit = 1 << 23 },
}

---@param isDown fun(modifier: table): any
---@return integer
function input.flags(isDown)
  local flags = 0
  for _, modifier in ipairs(input.MODIFIERS) do
    flags = flags | (isDown(modifier) and modifier.bit or 0)
  end
  return flags
end

---@param flags integer
---@return table<string, true>
function input.names(flags)
  local names = {}
  for _, modifier in ipairs(input.MODIFIERS) do
    names[modifier.name] = flags & modifier.bit ~= 0 or nil
  end
  return names
end

---@param text string
---@return integer[]
function input.utf16(text)
  local units = {}
  for _, point in utf8.codes(skin.repair(text)) do
    if point > 0xFFFF then
      units[#units + 1] = 0xD800 + (point - 0x10000 >> 10)
      point = 0xDC00 + (point & 0x3FF)
    end
    units[#units + 1] = point
  end
  return units
end

--- The pid to post to. Anything but an app is ignored.
---@param target any
---@return integer?
function input.pidOf(target)
  local state = skin.stateIf(target, "hs.application")
  return state and state.app.pid
end

return input
