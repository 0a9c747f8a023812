#pragma once

#include "widgets/windowslots.h"

namespace graft {

/// The card for any question. `place` says which of several it is, and may be empty; so may `goBack`,
/// which returns to the question before.
QWidget *makeQuestionCard(const api::Question &question, const QString &place, slot::AnswerQuestion answer,
                          const std::function<void()> &goBack);

} // namespace graft
