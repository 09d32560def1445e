#ifndef POOL_WORKER_H
#define POOL_WORKER_H

/*
 * A worker's side of a request (store/worker-request.h). It runs the probe, and
 * then once more for each request that arrives as a line on stdin, until that
 * ends or, behind a launcher, until another worker has waited too long to
 * start. A line on stdout says that its record has grown. Returns 0, or -1
 * after a message; but only the record tells a verdict.
 */
int worker_serve(const char *request_path);

#endif /* POOL_WORKER_H */
