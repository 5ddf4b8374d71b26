// Text recognition by Apple's Vision.

/** Accurate, then fast: the first has been seen to fail where the second worked. */
const RECOGNITION_LEVELS = [0, 1];

/**
 * @param {string} path
 * @param {number} level
 * @returns {{ text: string, frame: Frame }[] | undefined} Nothing if the request failed.
 */
function recognizeAt(path, level) {
  ObjC.import("Vision");
  const handler = $.VNImageRequestHandler.alloc.initWithURLOptions(
    $.NSURL.fileURLWithPath($(path)),
    $(),
  );
  const request = $.VNRecognizeTextRequest.alloc.init;
  request.recognitionLevel = level;
  if (!handler.performRequestsError($([request]), Ref())) return undefined;
  return members(request.results).flatMap((observation) => {
    const { origin, size } = observation.boundingBox;
    // Vision counts upwards from the bottom.
    const frame = {
      x: origin.x,
      y: 1 - origin.y - size.height,
      width: size.width,
      height: size.height,
    };
    return members(observation.topCandidates(1)).map(({ string }) => ({
      text: stringStart(string, shared.text_limit),
      frame,
    }));
  });
}

/**
 * @param {string} path Of a PNG file.
 * @returns {object[]}
 */
function recognizeText(path) {
  for (const level of RECOGNITION_LEVELS) {
    requireTime();
    const runs = probe(() => recognizeAt(path, level));
    if (runs) return runs;
  }
  throw new Refusal("unsupported", "Vision could not recognise text");
}
