-- `hs.eventtap.event`: keyboard, mouse and wheel events.

local fnutils = require("hs.fnutils")
local input = require("sim.input")
local keycodes = require("hs.keycodes")
local native = require("sim.native")
local skin = require("sim.skin")
local unmodelled = require("sim.unmodelled")

-- stylua: ignore
local MOUSE_TYPES = {
  leftMouseDown = 1, leftMouseUp = 2, rightMouseDown = 3, rightMouseUp = 4, mouseMoved = 5, leftMouseDragged = 6,
  rightMouseDragged = 7, otherMouseDown = 25, otherMouseUp = 26, otherMouseDragged = 27,
}
local TYPES = { nullEvent = 0, keyDown = 10, keyUp = 11, flagsChanged = 12, scrollWheel = 22 }
for name, number in pairs(MOUSE_TYPES) do
  TYPES[name] = number
end
local PROPERTIES = {
  mouseEventClickState = 1,
  mouseEventPressure = 2,
  mouseEventButtonNumber = 3,
  eventSourceUserData = 42,
}
local SHIFT = 1 << 17

local Event = skin.class("hs.eventtap.event")
local method = skin.methods(Event)
local event = { types = skin.constants(TYPES, true), properties = skin.constants(PROPERTIES, true) }

---@param state table
---@return any
local function new(state)
  state.properties = {}
  return skin.new(Event, state)
end

--- Mouse and wheel events know only the short names and the symbols.
---@param names table
---@return integer
local function listedFlags(names)
  return input.flags(function(modifier)
    return fnutils.contains(names, modifier.name) or fnutils.contains(names, modifier.symbol)
  end)
end

--- Key events look for any name anywhere in the text.
---@param names string|string[]
---@return integer
local function mentionedFlags(names)
  local text = type(names) == "table" and table.concat(names, "-") or names
  if type(text) ~= "string" then
    error("mods must be a string or a table of strings", 3)
  end
  text = text:lower()
  return input.flags(function(modifier)
    return text:find(modifier.name) or text:find(modifier.long) or text:find(modifier.symbol)
  end)
end

---@param key any
---@return number
local function keyCode(key)
  if type(key) == "number" then
    return key
  elseif type(key) ~= "string" then
    error("key must be a string or a number", 3)
  end
  local code = key:find("^#") and tonumber(key:sub(2)) or not key:find("^#") and keycodes.map[key:lower()]
  return code or error("Invalid key: " .. key .. " - the key requested may not exist in your keymap", 3)
end

local newKeyEvent = skin.strict("integer|nil integer boolean", function(flags, code, down)
  return new({ type = down and TYPES.keyDown or TYPES.keyUp, code = math.tointeger(code), flags = flags })
end)

function event.newKeyEvent(modifiers, key, down)
  if type(key) == "boolean" and (type(modifiers) == "number" or type(modifiers) == "string") then
    return newKeyEvent(nil, keyCode(modifiers), key)
  end
  return newKeyEvent(mentionedFlags(modifiers or {}), keyCode(key), down)
end

function event.newMouseEvent(kind, point, modifiers)
  if not fnutils.contains(MOUSE_TYPES, kind) then
    print("Error: unrecognised mouse button eventtype: " .. tostring(kind))
    return nil
  end
  skin.expect(point, "table", 2)
  local at = { x = skin.expect(point.x, "number", 2) + 0.0, y = skin.expect(point.y, "number", 2) + 0.0 }
  return new({ type = kind, at = at, flags = listedFlags(type(modifiers) == "table" and modifiers or {}) })
end

function event.newScrollEvent(offsets, modifiers, unit)
  skin.expect(offsets, "table", 1)
  local wheel = { skin.wholeOrZero(offsets[1]), skin.wholeOrZero(offsets[2]), unit ~= "pixel" }
  return new({ type = TYPES.scrollWheel, wheel = wheel, flags = listedFlags(skin.expect(modifiers, "table", 2)) })
end

method("post", "any?", function(state, self, app)
  local pid = input.pidOf(app)
  if state.code then
    local down = state.type == TYPES.keyDown
    native.postKey({ code = state.code, down = down, flags = state.flags, units = state.units }, pid)
  elseif pid then
    unmodelled.raise("posting a mouse or wheel event to one app")
  elseif state.wheel then
    if state.at then
      native.postMouse(TYPES.mouseMoved, state.at.x, state.at.y, 0)
    end
    native.postScroll(table.unpack(state.wheel))
  else
    local clicks = state.properties[PROPERTIES.mouseEventClickState] or 0
    native.postMouse(state.type, state.at.x, state.at.y, clicks, state.flags)
  end
  native.sleepMicros(1000)
  return self
end)

method("setUnicodeString", "string", function(state, self, text)
  state.units, state.flags = input.utf16(text), 0
  return self
end)

method("location", "table?", function(state, self, point)
  if not point then
    return skin.floats(state.at or native.pointer(), "x", "y")
  end
  state.at = skin.floats(point, "x", "y")
  return self
end)

method("rawFlags", "integer?", function(state, self, flags)
  if not flags then
    return state.flags or native.heldModifiers()
  end
  state.flags = math.tointeger(flags)
  return self
end)

method("setFlags", "...", function(state, self, names)
  skin.expect(names, "table", 2)
  state.flags = input.flags(function(modifier)
    return names[modifier.name]
  end)
  return self
end)

method("getFlags", "...", function(_, self)
  return input.names(self:rawFlags())
end)

method("setProperty", "...", function(state, self, property, value)
  property = skin.expect(property, "integer", 2)
  if not event.properties[property] then
    unmodelled.raise("the event property " .. property)
  end
  local kind = property == PROPERTIES.mouseEventPressure and "number" or "integer"
  state.properties[property] = skin.expect(value, kind, 3)
  return self
end)

method("getProperty", "...", function(state, _, property)
  return state.properties[skin.expect(property, "integer", 2)] or 0
end)

method("getCharacters", "...", function(state, self, ignoringModifiers)
  if state.units then
    return native.fromUtf16(state.units)
  end
  -- AppKit keeps Shift even when told to ignore the modifiers.
  local flags = native.options().characters_ignore_flags and 0 or self:rawFlags()
  return state.code and native.character(state.code, flags & (ignoringModifiers and SHIFT or ~0))
end)

method("getType", "...", function(state)
  return state.type
end)

method("getKeyCode", "...", function(state)
  return state.code or 0
end)

return event
