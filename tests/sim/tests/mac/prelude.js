ObjC.import('AppKit');
ObjC.import('ApplicationServices');

// Calls a function that answers through its last argument, and gives the object or else the status.
function copy(call, ...args) {
  const out = Ref();
  return call(...args, out) || ObjC.castRefToObject(out[0]);
}

const read = (element, name) => copy($.AXUIElementCopyAttributeValue, element, $(name));
const editor = () => $.AXUIElementCreateApplication(100);
const draft = () => read(editor(), 'AXWindows').objectAtIndex(0);
const control = (index) => read(draft(), 'AXChildren').objectAtIndex(index);
const post = (event) => $.CGEventPost(0, event);

function thrown(work) {
  try {
    work();
  } catch (error) {
    return error.errorNumber ?? error.message;
  }
}
