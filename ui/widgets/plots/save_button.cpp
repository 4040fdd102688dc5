#include "ui/widgets/plots/save_button.h"

#include "core/base/csv.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/output/overwrite.h"
#include "ui/widgets/file_dialogs.h"

#include <QBuffer>
#include <QDir>
#include <QMenu>
#include <QPdfWriter>

namespace pupil::ui {

SaveButton::SaveButton(Figure figure) : m_figure(std::move(figure)) {
    setText(tr("Save"));
    setAutoRaise(true);
    setCursor(Qt::ArrowCursor);
    setPopupMode(InstantPopup);
    auto* formats = new QMenu(this);
    for (const auto& format : {std::pair("png", tr("Image (PNG)")), std::pair("pdf", tr("Drawing (PDF)")),
                               std::pair("csv", tr("Numbers (CSV)"))}) {
        formats->addAction(
            format.second + u'…', this, [this, extension = format.first, title = format.second] {
                if (const QString path = askWhereToSave(tr("Save the chart"), fill("chart.%1", extension),
                                                        fill("%1 (*.%2)", title, extension), this);
                    !path.isEmpty()) {
                    save(path);
                }
            });
    }
    setMenu(formats);
    connect(&m_writer, &JobRunner::failed, this, &SaveButton::refused);
}

std::function<QByteArray()> SaveButton::encoderFor(const QString& extension) const {
    if (extension == "csv") {
        return [table = m_figure.table()] {
            QByteArray bytes = spreadsheetMark;
            for (const QStringList& row : table()) {
                bytes += csvLine(row);
            }
            return bytes;
        };
    }
    const QSize size = m_figure.size();
    if (extension == "pdf") {
        QBuffer file;
        file.open(QIODevice::WriteOnly);
        QPdfWriter writer(&file);
        writer.setResolution(logicalDpiY());
        writer.setPageSize(
            QPageSize(QSizeF(size) / logicalDpiY(), QPageSize::Inch, {}, QPageSize::ExactMatch));
        writer.setPageMargins({});
        m_figure.paint(writer);
        return [bytes = file.data()] { return bytes; };
    }
    const double scale = size.width() <= 3000 ? 2 : 1;
    QImage image(size * scale, QImage::Format_RGB32);
    image.setDevicePixelRatio(scale);
    m_figure.paint(image);
    return [image] {
        QBuffer file;
        image.save(&file, "PNG");
        return file.data();
    };
}

void SaveButton::save(const QString& path) {
    const QString suffix = QFileInfo(path).suffix().toLower();
    const QString extension = suffix == "pdf" || suffix == "csv" ? suffix : "png";
    m_writer.enqueue(
        [path, inputs = filesInUse(this), encode = encoderFor(extension)](Job& job) {
            requireUnprotected({path}, inputs, job);
            writeFile(path, encode());
            return path;
        },
        [this](const QString& saved) {
            Q_EMIT said(fill(tr("The chart is saved as %1."), QDir::toNativeSeparators(saved)));
        });
}

} // namespace pupil::ui
