#include "ui/pages/label/image_mime.h"

#include <QCoreApplication>
#include <QDropEvent>
#include <QMimeData>
#include <QUrl>

namespace pupil::ui {
namespace {

QString idFormat() {
    return fill("application/x-pupil-images-%1", QCoreApplication::applicationPid());
}

QStringList localPaths(const QMimeData& mime) {
    QStringList paths;
    for (const QUrl& url : mime.urls()) {
        if (url.isLocalFile()) {
            paths << url.toLocalFile();
        }
    }
    return paths;
}

} // namespace

QMimeData* mimeFor(const Ids& ids) {
    QByteArray bytes;
    QDataStream stream(&bytes, QIODevice::WriteOnly);
    stream << ids;
    auto* mime = new QMimeData;
    mime->setData(idFormat(), bytes);
    return mime;
}

Ids idsIn(const QMimeData& mime) {
    Ids ids;
    QDataStream stream(mime.data(idFormat()));
    stream >> ids;
    return ids;
}

bool hasImageIds(const QMimeData& mime) {
    return mime.hasFormat(idFormat());
}

bool hasOutsideData(const QMimeData& mime) {
    return mime.hasImage() || !localPaths(mime).isEmpty();
}

DataState::Addition outsideDataIn(const QMimeData& mime) {
    const QStringList paths = localPaths(mime);
    return {.paths = paths, .image = paths.isEmpty() ? mime.imageData().value<QImage>() : QImage()};
}

void acceptAsCopy(QDropEvent& event, bool wanted) {
    event.setDropAction(Qt::CopyAction);
    event.setAccepted(wanted && event.dropAction() == Qt::CopyAction);
}

} // namespace pupil::ui
