-- An app's root list, and which of its roots a plan enters.

local ax = require("ax")
local shared = require("shared")
local text = require("text")
local values = require("values")

local roots = {}

---@generic T
---@param list T[]
---@param wanted T
---@return integer?
local function position(list, wanted)
  for index, item in ipairs(list) do
    if item == wanted then
      return index
    end
  end
end

---@param app Element
---@return Element[]
function roots.windows(app)
  return values.elements(ax.must_read(app, "AXWindows"))
end

---The whole root list.
---@param app Element
---@param windows Element[]
---@return Element[]
function roots.all(app, windows)
  local list = table.move(windows, 1, #windows, 1, {})
  for _, name in ipairs({ "AXChildren", "AXExtrasMenuBar" }) do
    for _, other in ipairs(values.elements((ax.read(app, name)))) do
      if not position(list, other) then
        list[#list + 1] = other
      end
    end
  end
  return list
end

---The position of the focused window or, failing that, the main one.
---@param app Element
---@param windows Element[]
---@return integer?
function roots.front(app, windows)
  for _, name in ipairs(windows[1] and { "AXFocusedWindow", "AXMainWindow" } or {}) do
    local window = ax.read(app, name)
    local index = values.is_element(window) and position(windows, window)
    if index then
      return index
    end
  end
end

---@param windows Element[]
---@param id integer
---@return Element?
function roots.with_id(windows, id)
  for _, window in ipairs(windows) do
    if ax.window_id(window) == id then
      return window
    end
  end
end

---Whether the app's keys are known to go to a window other than this one or a sheet on it.
---@param app Element
---@param id integer
---@return boolean
function roots.focuses_another_window(app, id)
  local window = ax.read(app, "AXFocusedWindow")
  for _ = 1, shared.most_sheets do
    if not values.is_element(window) then
      break
    end
    -- Only a window proper has an id here.
    local own = ax.window_id(window)
    local role = not own and ax.read(window, "AXRole")
    if role ~= "AXSheet" then
      -- A scroll area is Finder's desktop.
      return own ~= nil and own ~= id or role == "AXScrollArea"
    end
    window = ax.read(window, "AXParent")
  end
  return false
end

---Whether a plan describes any root that is no window.
---@param plan ReadPlan
---@param window_count integer
---@return boolean
function roots.needs_others(plan, window_count)
  if plan.only[1] then
    return plan.only[1] >= window_count
  end
  return plan.roots ~= "windows" or window_count == 0
end

---@param plan ReadPlan
---@param described Root[] The windows come first.
---@param front integer?
---@return Root[]
function roots.to_enter(plan, described, front)
  local hint = plan.title_hint and text.fold(plan.title_hint)

  ---@param root Root?
  ---@return boolean
  local function qualifies(root)
    if not (root and root.is_window) then
      return false
    end
    return not hint or text.fold(root.title or ""):find(hint, 1, true) ~= nil
  end

  local foremost = qualifies(described[front]) and described[front] or nil
  local entered = {}
  for _, root in ipairs(described) do
    foremost = foremost or qualifies(root) and root or nil
    local enters
    if plan.only[1] then
      enters = root.index == plan.only[1]
    elseif not root.is_window or plan.roots == "front" and (root.modal or root.role == "AXPopover") then
      enters = true
    elseif plan.window_ids[1] then
      enters = position(plan.window_ids, root.window_id) ~= nil
    elseif plan.roots == "front" then
      enters = root == foremost
    else
      enters = plan.roots ~= "others" and qualifies(root)
    end
    if enters then
      entered[#entered + 1] = root
    end
  end
  return entered
end

return roots
