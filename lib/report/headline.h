#include "report/phrases.h"
