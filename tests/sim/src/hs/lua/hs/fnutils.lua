-- The list functions of `hs.fnutils`.

local fnutils = {}

---@param iterate function
---@param append boolean Whether results are packed into a list, or keep their keys.
---@param keepItem boolean Whether the function tests items, or replaces them.
---@return fun(items: table, transform: function): table
local function collector(iterate, append, keepItem)
  return function(items, transform)
    local results = {}
    for key, item in iterate(items) do
      local result = transform(item)
      if keepItem and result then
        results[append and #results + 1 or key] = item
      elseif not keepItem then
        results[append and #results + 1 or key] = result
      end
    end
    return results
  end
end

fnutils.imap = collector(ipairs, true, false)
fnutils.map = collector(pairs, false, false)
fnutils.ifilter = collector(ipairs, true, true)
fnutils.filter = collector(pairs, true, true)

function fnutils.each(items, visit)
  fnutils.map(items, visit)
end

function fnutils.ieach(items, visit)
  fnutils.imap(items, visit)
end

function fnutils.copy(items)
  return fnutils.map(items, function(item)
    return item
  end)
end

function fnutils.concat(items, more)
  return table.move(more, 1, #more, #items + 1, items)
end

function fnutils.mapCat(items, transform)
  local results = {}
  for _, item in ipairs(items) do
    fnutils.concat(results, transform(item))
  end
  return results
end

function fnutils.reduce(items, combine, initial)
  local result = initial
  for index, item in ipairs(items) do
    if index == 1 and initial == nil then
      result = item
    else
      result = combine(result, item)
    end
  end
  return result
end

function fnutils.find(items, accepts)
  for _, item in pairs(items) do
    if accepts(item) then
      return item
    end
  end
  return nil
end

function fnutils.indexOf(items, wanted)
  for key, item in pairs(items) do
    if item == wanted then
      return key
    end
  end
  return nil
end

function fnutils.contains(items, wanted)
  return fnutils.indexOf(items, wanted) ~= nil
end

return fnutils
