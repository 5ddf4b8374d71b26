-- Lists windows and brings them forward.
--
-- Hammerspoon's view of the window server has only what is on screen. AX adds minimised and hidden
-- windows; those on other Spaces are in neither.

local Attributes = require("attributes")
local apps = require("apps")
local ax = require("ax")
local call = require("call")
local json = require("json")
local roots = require("roots")
local system = require("system")
local values = require("values")
local screens = require("hs.screen")

local windows = {}

---What a frozen app costs a listing or an activation, in seconds.
local PATIENCE = 0.25

---The ordinary windows on screen, front to back.
---@param pid integer? Of this app only.
---@return Window[]
function windows.on_screen(pid)
  local listed = json.array({})
  for _, row in ipairs(require("hs.window").list(true)) do
    if row.kCGWindowLayer == 0 and (not pid or row.kCGWindowOwnerPID == pid) then
      local bounds = row.kCGWindowBounds
      listed[#listed + 1] = {
        id = row.kCGWindowNumber,
        pid = row.kCGWindowOwnerPID,
        title = row.kCGWindowName ~= "" and row.kCGWindowName or nil,
        frame = { x = bounds.X, y = bounds.Y, width = bounds.Width, height = bounds.Height },
        on_screen = true,
      }
    end
  end
  return listed
end

---The entry of a window that its app lists, which is added if it is not on screen.
---@param listed Window[]
---@param pid integer
---@param id integer
---@param element Element
---@return Window
function windows.entry(listed, pid, id, element)
  for _, window in ipairs(listed) do
    if window.id == id then
      return window
    end
  end
  local frame = Attributes.of(element):frame() or { x = 0, y = 0, width = 0, height = 0 }
  listed[#listed + 1] = { id = id, pid = pid, frame = frame, on_screen = false }
  return listed[#listed]
end

---@param listed Window[]
---@param app hs.application
local function join_ax_view(listed, app)
  local app_element = apps.element(app)
  local elements = roots.windows(app_element)
  local front = roots.front(app_element, elements)
  for index, element in ipairs(elements) do
    local id = ax.window_id(element)
    if id then
      local window = windows.entry(listed, app:pid(), id, element)
      window.ax_title = Attributes.of(element):label("AXTitle") or ""
      window.focused = index == front
    end
  end
end

---@param op { pid: integer? }
---@return Output
function windows.windows(op)
  local listed, unresponsive, owners = windows.on_screen(op.pid), json.array({}), {}
  for _, window in ipairs(listed) do
    owners[window.pid] = true
  end
  for _, app in ipairs(system.is_trusted() and require("hs.application").runningApplications() or {}) do
    local pid = app:pid()
    if pid == op.pid or not op.pid and (owners[pid] or apps.has_dock_icon(app)) then
      local failure = ax.briefly(PATIENCE, join_ax_view, listed, app)
      if failure and (failure.kind == "not_responding" or failure.kind == "timeout") then
        unresponsive[#unresponsive + 1] = pid
      end
    end
  end
  table.sort(unresponsive)
  return { windows = { windows = listed, unresponsive = unresponsive } }
end

---@param app hs.application
local function unhide(app)
  local element = apps.element(app)
  if values.flag((ax.read(element, "AXHidden"))) then
    ax.try_to_set(element, "AXHidden", false)
  end
end

---@param window Element
local function raise(window)
  if values.flag((ax.read(window, "AXMinimized"))) then
    ax.try_to_set(window, "AXMinimized", false)
  end
  ax.try_to_set(window, "AXMain", true)
  ax.bounded(window):performAction("AXRaise")
end

---@param app hs.application
---@param id integer
---@return Element? window Nil for one that only the window server lists, such as a sheet.
local function window_to_raise(app, id)
  local window = roots.with_id(roots.windows(apps.element(app)), id)
  if window then
    return window
  end
  for _, known in ipairs(windows.on_screen(app:pid())) do
    if known.id == id then
      return nil
    end
  end
  -- It may be on another Space, where only another backend can tell.
  call.fail("not_found", ("the app has no window %d on this Space"):format(id))
end

---@param op { pid: integer, window_id: integer? }
function windows.activate(op)
  local app = apps.running(op.pid)
  local window = op.window_id and window_to_raise(app, op.window_id)
  call.dispatch()
  -- The caller looks whether it came forward, so these may fail.
  ax.briefly(PATIENCE, unhide, app)
  if window then
    call.attempt(raise, window)
  end
  -- `activate` would first make AX calls that no timeout of ours covers.
  app:setFrontmost(false)
end

---@return Output
function windows.displays()
  ---@param rect { x: number, y: number, w: number, h: number }
  ---@return Frame
  local function frame(rect)
    return { x = rect.x, y = rect.y, width = rect.w, height = rect.h }
  end
  local displays = {}
  for index, screen in ipairs(screens.allScreens()) do
    local scale = screen:currentMode().scale
    displays[index] = { frame = frame(screen:fullFrame()), usable = frame(screen:frame()), scale = scale }
  end
  return { displays = displays }
end

return windows
