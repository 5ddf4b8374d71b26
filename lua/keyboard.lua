-- Presses keys and types text.

local call = require("call")
local event = require("hs.eventtap").event
local input = require("input")
local layout = require("layout")
local shared = require("shared")
local system = require("system")

local keyboard = {}

---Return and Tab, whose codes are the same on every layout.
local KEYS_IN_TEXT = { ["\n"] = 36, ["\t"] = 48 }

---The key goes up without flags, which leaves no modifier held.
---@param code integer
---@param modifiers Modifier[]
---@return hs.eventtap.event[]
local function stroke(code, modifiers)
  return { event.newKeyEvent(modifiers, code, true), event.newKeyEvent({}, code, false) }
end

---@param op { key: string, modifiers: Modifier[], receiver: Receiver }
function keyboard.key(op)
  system.require_access()
  local code, needed = layout.key_for(op.key, op.modifiers)
  if not code then
    call.fail("no_such_key", ('the active keyboard layout has no key for "%s"'):format(op.key))
  end
  ---@cast code integer
  needed[#needed + 1] = shared.fn_keys[op.key] and "fn" or nil
  local events = stroke(code, table.move(needed, 1, #needed, #op.modifiers + 1, op.modifiers))
  if call.has_posted then
    call.pause(shared.key_gap_ms / 1000)
  end
  input.check_receiver(op.receiver, input.front_check(op.receiver))
  input.post(events)
end

---@param character string
---@param keys table<string, TextKey>
---@return hs.eventtap.event[]
local function events_of(character, keys)
  if KEYS_IN_TEXT[character] then
    return stroke(KEYS_IN_TEXT[character], {})
  end
  -- Virtual machines read the key and the Shift key, and not the character.
  local key = keys[character] or { code = 0 }
  local events = stroke(key.code, {})
  for _, each in ipairs(events) do
    each:setUnicodeString(character):setFlags({ shift = key.shift })
  end
  if key.shift then
    table.insert(events, 1, input.modifier_down("shift"))
    input.add_releases(events, { "shift" })
  end
  return events
end

---@param op { text: string, delay_ms: integer, receiver: Receiver }
function keyboard.text(op)
  system.require_access()
  if layout.is_input_method() then
    call.fail("input_method", "an input method is selected, and would swallow typed text")
  end
  local require_front = input.front_check(op.receiver)
  local keys = call.probe(layout.keys_for_text) or {}
  for character in op.text:gmatch(utf8.charpattern) do
    if call.has_posted then
      call.pause(math.max(call.dispatched and op.delay_ms or 0, shared.key_gap_ms) / 1000)
      call.require_work_time()
    end
    local events = events_of(character, keys)
    input.check_receiver(op.receiver, require_front)
    input.post(events)
  end
end

return keyboard
