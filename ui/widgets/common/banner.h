#pragma once

#include <QWidget>

class QHBoxLayout;
class QLabel;
class QPushButton;

namespace apn {

/// A message across the top of the window. It takes no focus and stops nothing, as a dialog would.
class Banner : public QWidget
{
    Q_OBJECT

public:
    enum class Tone : std::uint8_t { Information, Problem };

    explicit Banner(QWidget* parent = nullptr);

    /// Plain text. An empty one hides the banner.
    void setMessage(const QString& text, Tone tone = Tone::Problem);
    QString message() const;

    /// To the right of the message.
    void addControl(QWidget* control);
    QPushButton* addButton(const QString& text, const QString& toolTip);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QHBoxLayout* m_layout;
    QLabel* m_text;
    Tone m_tone = Tone::Problem;
};

} // namespace apn
