#pragma once

#include "host/agents.h"
#include "host/paths.h"
#include "host/tools.h"
#include "remote/remote.h"
