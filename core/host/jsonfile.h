#pragma once

#include "kernel/jsonfile.h"
