-- Running apps. Hammerspoon's own lookups match loosely, ask every window, or log an error.

local application = require("hs.application")
local ax = require("ax")
local call = require("call")
local json = require("json")
local system = require("system")
local text = require("text")

local apps = {}

---@param matches fun(app: hs.application): boolean
---@return hs.application?
local function first(matches)
  for _, app in ipairs(application.runningApplications()) do
    if matches(app) then
      return app
    end
  end
end

---@param pid integer
---@return hs.application?
function apps.with_pid(pid)
  return first(function(app)
    return app:pid() == pid
  end)
end

---@param pid integer
---@return hs.application
function apps.running(pid)
  local app = apps.with_pid(pid)
  if not app then
    call.fail("not_found", ("no app with pid %d is running"):format(pid))
  end
  return app --[[@as hs.application]]
end

---@param guess AppGuess
---@return hs.application
function apps.guess(guess)
  local app
  if type(guess) == "string" then
    app = application.frontmostApplication()
  elseif guess.pid then
    app = apps.with_pid(guess.pid)
  else
    local wanted = text.fold(guess.bundle_id or guess.name or "")
    app = first(function(candidate)
      local own = guess.bundle_id and candidate:bundleID() or guess.name and candidate:name()
      return own ~= nil and text.fold(own) == wanted
    end)
  end
  if not app then
    call.fail("not_found", "no such app is running")
  end
  return app --[[@as hs.application]]
end

---Makes no AX call.
---@param app hs.application
---@return Element
function apps.element(app)
  return ax.library().applicationElement(app)
end

---@param app hs.application
---@return boolean
function apps.has_dock_icon(app)
  return (call.probe(app.kind, app) or 1) == 1
end

---@return Output
function apps.apps()
  local front = application.frontmostApplication()
  local front_pid, listed = front and front:pid(), json.array({})
  for index, app in ipairs(application.runningApplications()) do
    listed[index] = {
      pid = app:pid(),
      name = app:name(),
      bundle_id = call.probe(app.bundleID, app),
      -- Hammerspoon hands a missing bundle URL on to Foundation, which may raise.
      path = call.probe(app.path, app),
      background = not apps.has_dock_icon(app),
      active = app:pid() == front_pid,
    }
  end
  return { apps = { apps = listed, locked = system.is_locked(), secure_input = system.has_secure_input() } }
end

---@param op { pid: integer }
function apps.quit(op)
  local app = apps.running(op.pid)
  call.dispatch()
  app:kill()
end

return apps
