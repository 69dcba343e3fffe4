#pragma once

#include <QImage>
#include <QWidget>

namespace apn {

class ExportDraft;

/// The draft's figure as its file will have it, as large as fits or at its size on paper.
class ExportPreview : public QWidget
{
    Q_OBJECT

public:
    explicit ExportPreview(const ExportDraft& draft, QWidget* parent = nullptr);

    void setActualSize(bool actual);
    /// What is on the screen.
    const QImage& image() const { return m_image; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void refresh();

    const ExportDraft* m_draft;
    QImage m_image;
    bool m_actualSize = false;
};

} // namespace apn
