#pragma once

#include "support/scratch.h"
#include "support/wait.h"

#include <QTest>
