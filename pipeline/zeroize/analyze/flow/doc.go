// Package flow finds secrets with neutral names, by following their bytes through the unoptimised IR of a whole project.
//
// Take these two functions, which may lie in different units:
//
//		void absorb(struct state *st, const uint8_t *in) { for (…) st->lanes[i] ^= in[i]; }
//		void derive(const uint8_t *master_key) { struct state s; absorb(&s, master_key); }
//
//	 1. [Extractor.Extract] turns each function into edges between places, and a list of its calls. absorb has one edge,
//	    which mixes in into st->lanes. derive has none, and one source: its parameter, by its name.
//	 2. [Link] gives each function a summary, which is the edges that its callers can see, and puts that summary in place
//	    of each call. derive now has an edge from master_key to s.lanes.
//	 3. [Program.Secrets] searches from all sources along the edges, down into callees and up to callers. It reaches s,
//	    and keeps the way that it came as the chain.
//
// The order of statements is ignored, and branches carry nothing. Whether an object is wiped is for others to say.
package flow
