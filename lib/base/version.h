#ifndef BASE_VERSION_H
#define BASE_VERSION_H

/* The manual pages, the tarball and the packages take these from here. */
#define BISECTX_VERSION "0.2.0"
#define BISECTX_DATE "2027-01-02"

#endif /* BASE_VERSION_H */
