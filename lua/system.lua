-- Hammerspoon's grants and the state of the login session.

local call = require("call")

local system = {}

---@return boolean
function system.is_trusted()
  if call.is_trusted == nil then
    call.is_trusted = hs.accessibilityState()
  end
  return call.is_trusted
end

function system.require_trust()
  if not system.is_trusted() then
    call.fail(
      "permission_denied",
      "Accessibility is not granted to Hammerspoon",
      "Allow Hammerspoon in System Settings > Privacy & Security > Accessibility."
    )
  end
end

---@return table?
local function login_session()
  return call.probe(require("hs.caffeinate").sessionProperties)
end

---@return boolean
function system.is_locked()
  local session = login_session()
  if session then
    return session.CGSSessionScreenIsLocked == true or session.CGSSessionScreenIsLocked == 1
  end
  local front = require("hs.application").frontmostApplication()
  return front ~= nil and front:bundleID() == "com.apple.loginwindow"
end

---@return boolean
function system.has_secure_input()
  local enabled = call.probe(require("hs.eventtap").isSecureInputEnabled)
  return enabled or enabled == nil and (login_session() or {}).kCGSSessionSecureInputPID ~= nil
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
      accessibility = call.probe(system.is_trusted),
      screen_recording = call.probe(may_record_screen),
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
