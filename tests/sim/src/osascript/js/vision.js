// Vision's text recognition. The real `tesseract` does the reading.

import { NSURL, pathOf } from './foundation.js';
import { ask, options } from './host.js';
import { Id, NIL, array, bridged, defineClass, numberOf, string, valueOf } from './objects.js';
import { sleep } from './process.js';
import { RECT } from './structs.js';

const framework = 'Vision';
const ACCURATE = 0;
let isWarm = false;

const Candidate = defineClass({ name: 'VNRecognizedText', framework, methods: { string: (self) => string(self.value) } });

const Observation = defineClass({
  name: 'VNRecognizedTextObservation',
  framework,
  methods: {
    boundingBox: ({ value: { frame } }) => RECT.make(frame.x, 1 - frame.y - frame.height, frame.width, frame.height),
    topCandidates: (self, count) => array([new Id(Candidate, self.value.text)].slice(0, numberOf(count))),
  },
});

const Request = defineClass({
  name: 'VNRecognizeTextRequest',
  framework,
  methods: {
    init: (self) => new Id(self.kind, { level: ACCURATE, results: NIL }),
    results: (self) => self.value.results,
    setRecognitionLevel: (self, level) => void (self.value.level = numberOf(level)),
  },
});

defineClass({
  name: 'VNImageRequestHandler',
  framework,
  methods: {
    initWithURLOptions: (self, url, _options) => new Id(self.kind, pathOf(valueOf(url, NSURL))),
    performRequestsError(self, requests, _error) {
      if (!isWarm) sleep(options.vision_first_call_ms / 1000);
      isWarm = true;
      return valueOf(requests, bridged.array).every((member) => {
        const request = valueOf(member, Request);
        const fails = options.vision_fails || (options.vision_accurate_fails && request.level === ACCURATE);
        const runs = fails ? null : ask('recognize', { path: self.value });
        if (runs) request.results = array(runs.map((run) => new Id(Observation, run)));
        return Boolean(runs);
      });
    },
  },
});
