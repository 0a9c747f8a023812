#pragma once

#include <QPushButton>

namespace graft {

/// A push button whose text is shown as it is. For an icon, use setIcon(themeIcon(…)); a button with
/// only an icon also needs setAccessibleName.
class Button : public QPushButton
{
    Q_OBJECT

public:
    enum Kind { Normal, Primary, Flat, Danger };

    explicit Button(const QString &text = {}, Kind kind = Normal, QWidget *parent = nullptr);

    void setKind(Kind kind);
    /// Muted text at the right edge, such as a shortcut. The button's own text then goes to the left.
    void setHint(const QString &hint);
    /// A shortcut that clicks it while it is visible, and is shown as its hint.
    void setKey(const QKeySequence &key);
    void setAlignedLeft(bool isAlignedLeft);
    /// Gives the button a chevron. Each click then opens a new menu that `fill` fills.
    void setDropdown(std::function<void(QMenu &)> fill);

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    void openDropdown();
    int padding() const;

    Kind m_kind;
    QString m_hint;
    bool m_isAlignedLeft = false;
    std::function<void(QMenu &)> m_fillMenu;
};

} // namespace graft
