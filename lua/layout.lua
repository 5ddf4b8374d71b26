-- Input sources, and which key gives a character in the active layout.

local call = require("call")
local event = require("hs.eventtap").event
local keycodes = require("hs.keycodes")

local layout = {}

---The main block of the keyboard has the codes up to this.
local LAST_CHARACTER_KEY = 50
---@type Modifier[][]
local PLANES = { { "shift" }, { "alt" }, { "shift", "alt" } }

---@param character string
---@param modifiers Modifier[]
---@return integer?
local function key_in_plane(character, modifiers)
  for code = 0, LAST_CHARACTER_KEY do
    if event.newKeyEvent(modifiers, code, true):getCharacters() == character then
      return code
    end
  end
end

---@param key string A character or a key's name.
---@param with_command boolean
---@return integer? code
---@return Modifier[] needed The modifiers without which the key gives something else.
function layout.key_for(key, with_command)
  -- `keycodes.map` lags behind a switch, and falls back to the US layout for what it lacks.
  local map = keycodes._cachemap()
  local code = map[key == " " and "space" or key]
  if code then
    return code, {}
  elseif key:find("^[A-Z]$") and map[string.char(key:byte() + 32)] then
    return map[string.char(key:byte() + 32)], { "shift" }
  elseif utf8.len(key) ~= 1 then
    return nil, {}
  end
  -- The map has only what keys give by themselves. Non-Latin layouts give Latin letters with Command.
  code = with_command and key_in_plane(key, { "cmd" }) or nil
  if code then
    return code, {}
  end
  for _, plane in ipairs(PLANES) do
    code = key_in_plane(key, plane)
    if code then
      return code, plane
    end
  end
  return nil, {}
end

---@return boolean
function layout.is_input_method()
  -- `currentMethod` knows only the input methods that have modes.
  return keycodes.currentMethod() ~= nil or keycodes.currentSourceID():find("inputmethod", 1, true) ~= nil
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
