-- Hammerspoon's grants and the state of the login session.

local call = require("call")

local system = {}

function system.require_trust()
  if not hs.accessibilityState() then
    call.fail(
      "permission_denied",
      "Accessibility is not granted to Hammerspoon",
      "Allow Hammerspoon in System Settings > Privacy & Security > Accessibility."
    )
  end
end

---@return boolean
function system.is_locked()
  local locked = (require("hs.caffeinate").sessionProperties() or {}).CGSSessionScreenIsLocked
  return locked == true or locked == 1
end

---Hammerspoon guesses from the titles of other apps' windows, so with none a no means nothing.
---@return boolean?
local function may_record_screen()
  if hs.screenRecordingState() then
    return true
  elseif #require("windows").on_screen() > 0 then
    return false
  end
end

---@param _ Op
---@param request Request
---@return Output
function system.hello(_, request)
  return {
    hello = {
      protocol = request.protocol,
      version = hs.processInfo.version,
      capabilities = { "watch", "ax", "pointer", "keys", "clipboard", "input_source", "activate", "windows", "apps" },
      accessibility = hs.accessibilityState(),
      screen_recording = may_record_screen(),
    },
  }
end

---Without the grant events vanish, and on a locked screen they go to the password field.
function system.require_access()
  system.require_trust()
  if system.is_locked() then
    call.fail("locked", "the screen is locked")
  end
end

return system
