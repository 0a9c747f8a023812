#pragma once

#include "../prelude-widgets.h"
#include "client/currentsession.h"
#include "client/lifetime.h"
#include "client/navigation.h"
#include "client/wording.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"
#include "widgets/windowslots.h"

#include <QListView>
#include <QPlainTextEdit>
#include <QScrollBar>
