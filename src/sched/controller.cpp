#include "sched/controller.h"
