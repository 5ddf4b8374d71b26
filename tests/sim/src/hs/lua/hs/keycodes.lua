-- `hs.keycodes`. The map follows the layout, but only once the run loop has turned.

local console = require("sim.console")
local fnutils = require("hs.fnutils")
local native = require("sim.native")
local runLoop = require("sim.run_loop")
local skin = require("sim.skin")

local NAMED = "return tab space delete escape forwarddelete home end pageup pagedown left right up down"
-- stylua: ignore
local OTHER_KEYS = {
  cmd = 55, shift = 56, capslock = 57, alt = 58, ctrl = 59, fn = 63, help = 114,
  rightcmd = 54, rightshift = 60, rightalt = 61, rightctrl = 62,
  ["pad."] = 65, ["pad*"] = 67, ["pad+"] = 69, ["pad/"] = 75, ["pad-"] = 78, ["pad="] = 81,
  padclear = 71, padenter = 76,
  pad0 = 82, pad1 = 83, pad2 = 84, pad3 = 85, pad4 = 86, pad5 = 87, pad6 = 88, pad7 = 89, pad8 = 91, pad9 = 92,
}

local keycodes = {}

--- Names to codes and codes to names.
---@param us boolean Whether to take the US layout in place of the current one.
---@return table
local function keyMap(us)
  local map = {}
  local function add(name, code)
    map[name], map[code] = code, name
  end
  for code, character in pairs(native.layoutCharacters(us)) do
    add(character, code)
  end
  for name, code in pairs(OTHER_KEYS) do
    add(name, code)
  end
  for name in NAMED:gmatch("%S+") do
    add(name, native.namedKeyCode(name))
  end
  for number = 1, 20 do
    add("f" .. number, native.namedKeyCode("f" .. number))
  end
  return map
end

--- An input method has no layout of its own, and the one beneath it is not consulted.
function keycodes._cachemap()
  return keyMap(keycodes.currentMethod() ~= nil)
end

local usMap = keyMap(true)
local withFallback = {}

function withFallback:__index(key)
  key = type(key) == "string" and key:lower() or key
  if rawget(self, key) == nil then
    local outcome = usMap[key] and "; using ANSI-standard US keyboard layout as fallback" or ""
    console.warn("hs.keycodes", ("key '%s' not found in active keymap%s"):format(key, outcome))
  end
  return rawget(self, key) or usMap[key]
end

local mappedSource, onChange = nil, nil

local function followLayout()
  local id = native.inputSource().id
  if id ~= mappedSource then
    mappedSource, keycodes.map = id, setmetatable(keycodes._cachemap(), withFallback)
    if onChange then
      console.protect("hs.keycodes", onChange)
    end
  end
end

function keycodes.inputSourceChanged(callback)
  onChange = callback
end

keycodes.currentSourceID = skin.strict("string?", function(id)
  if id then
    return native.selectInputSource(skin.repair(id))
  end
  return native.inputSource().id
end)

for kind, isMethod in pairs({ Layout = false, Method = true }) do
  local function sources()
    return fnutils.ifilter(native.inputSources(), function(source)
      return source.isMethod == isMethod
    end)
  end
  keycodes[kind:lower() .. "s"] = skin.strict("boolean?", function(asIds)
    return fnutils.imap(sources(), function(source)
      return asIds and source.id or source.name
    end)
  end)
  keycodes["set" .. kind] = skin.strict("string", function(name)
    local found = fnutils.find(sources(), function(source)
      return source.name == name
    end)
    return found ~= nil and native.selectInputSource(found.id)
  end)
end

function keycodes.currentLayout()
  local source = native.inputSource()
  return source.isMethod and keycodes.layouts()[1] or source.name
end

function keycodes.currentMethod()
  local source = native.inputSource()
  return source.isMethod and source.name or nil
end

followLayout()
table.insert(runLoop.refreshers, followLayout)

return keycodes
