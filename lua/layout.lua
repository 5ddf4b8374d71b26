-- Input sources, and which key gives a character in the active layout.

local call = require("call")
local event = require("hs.eventtap").event
local keycodes = require("hs.keycodes")
local text = require("text")

local layout = {}

---The main block of the keyboard has the codes up to this.
local LAST_CHARACTER_KEY = 50
---@type Modifier[][]
local PLANES = { {}, { "shift" }, { "alt" }, { "shift", "alt" } }

---The named keys, and what the others give by themselves. `keycodes.map` lags behind a switch, and
---falls back to the US layout for what it lacks.
local key_map = keycodes._cachemap

---@param code integer
---@param modifiers Modifier[]
---@return string?
local function character_of(code, modifiers)
  return event.newKeyEvent(modifiers, code, true):getCharacters()
end

---It is unconfirmed that an event which was never posted heeds its flags.
---@return boolean
local function heeds_flags()
  for code = 0, LAST_CHARACTER_KEY do
    if character_of(code, {}) ~= character_of(code, { "shift" }) then
      return true
    end
  end
  return false
end

---@param character string
---@param modifiers Modifier[]
---@return integer?
local function key_in_plane(character, modifiers)
  for code = 0, LAST_CHARACTER_KEY do
    if character_of(code, modifiers) == character then
      return code
    end
  end
end

---@param character string
---@param held table<Modifier, boolean>
---@return integer? code
---@return Modifier[] needed
local function key_for_character(character, held)
  local mapped = key_map()[character]
  if (held.cmd or not mapped) and not call.probe(heeds_flags) then
    call.fail("unsupported", "Hammerspoon cannot tell what keys give with modifiers on this Mac")
  end
  -- Some layouts move their keys under Command. Under an input method the map is the US one,
  -- whichever layout lies beneath.
  local code = held.cmd and key_in_plane(character, { "cmd" }) or not layout.is_input_method() and mapped
  if code then
    return code, {}
  end
  for _, plane in ipairs(PLANES) do
    code = key_in_plane(character, plane)
    if code then
      return code, { table.unpack(plane) }
    end
  end
  -- A non-Latin layout shows with Command where the letters of any shortcut are.
  return held.ctrl and key_in_plane(character, { "cmd" }) or mapped, {}
end

---@param key string A character or a key's name.
---@param modifiers Modifier[] Those that the chord names.
---@return integer? code
---@return Modifier[] needed The modifiers without which the key gives something else.
function layout.key_for(key, modifiers)
  if key == " " or utf8.len(key) ~= 1 then
    return key_map()[key == " " and "space" or key], {}
  end
  local held, small = {}, text.fold(key)
  for _, name in ipairs(modifiers) do
    held[name] = true
  end
  local code, needed = key_for_character(small, held)
  if small ~= key then
    table.insert(needed, "shift")
  end
  return code, needed
end

---@alias TextKey { code: integer, shift: boolean? }

---The keys that give a character alone or with Shift. Terminals take Option for Meta.
---@return table<string, TextKey>
function layout.keys_for_text()
  local keys = {}
  for code = LAST_CHARACTER_KEY, 0, -1 do
    keys[character_of(code, { "shift" }) or ""] = { code = code, shift = true }
  end
  for code = LAST_CHARACTER_KEY, 0, -1 do
    keys[character_of(code, {}) or ""] = { code = code }
  end
  return keys
end

---@return boolean
function layout.is_input_method()
  -- `currentMethod` knows only the input methods that have modes.
  return call.probe(keycodes.currentMethod) ~= nil or keycodes.currentSourceID():find("inputmethod", 1, true) ~= nil
end

---@return Output
function layout.input_source()
  return { value = keycodes.currentSourceID() }
end

---@param op { id: string }
function layout.select_input_source(op)
  call.dispatch()
  if not keycodes.currentSourceID(op.id) then
    call.dispatched = false
    call.fail("not_found", ('no input source "%s" is enabled'):format(op.id))
  end
end

return layout
