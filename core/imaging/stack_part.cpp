#include "core/imaging/stack_part.h"

#include "core/base/text.h"
#include "core/imaging/codecs.h"
#include "core/imaging/decode.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace pupil {
namespace {

QRegularExpressionMatch partIn(const QString& name) {
    static const QRegularExpression suffix(
        R"(#(?=.)(?:s([1-9]\d{0,8}))?(?:z([1-9]\d{0,8}))?(?:t([1-9]\d{0,8}))?\z)");
    const QRegularExpressionMatch match =
        name.contains(u'#') ? suffix.match(name) : QRegularExpressionMatch();
    return match.hasMatch() && !QFileInfo::exists(name) ? match : QRegularExpressionMatch();
}

/// What names each step of an axis that a view takes. `usual` needs no name.
QStringList stepsAlong(QChar axis, int length, int chosen, int usual) {
    QStringList steps;
    for (int i = 0; chosen == StackView::each && length > 1 && i < length; ++i) {
        steps << axis + toText(i + 1);
    }
    if (steps.isEmpty()) {
        const bool isUsual = chosen == usual || (chosen <= 0 && length <= 1);
        steps << (isUsual ? QString() : axis + toText(chosen + 1));
    }
    return steps;
}

} // namespace

QString seriesPart(const StackView& view) {
    return partsOf({}, {.series = view.series}).first();
}

QStringList partsOf(const StackFacts& facts, const StackView& view) {
    const QString series = stepsAlong(u's', facts.series, view.series, 0).first();
    const QStringList slices = stepsAlong(u'z', facts.slices, view.z, StackView::projected);
    QStringList parts;
    for (const QString& time : stepsAlong(u't', facts.times, view.t, 0)) {
        for (const QString& slice : slices) {
            const QString steps = series + slice + time;
            parts << (steps.isEmpty() ? steps : u'#' + steps);
        }
    }
    return parts;
}

QStringList imagesIn(const QString& path, const StackView& view) try {
    if (view.z != StackView::each && view.t != StackView::each) {
        return {path};
    }
    const Series series = seriesOf(path).value(view.series);
    QStringList names = partsOf({.slices = series.z, .times = series.t}, view);
    for (QString& name : names) {
        name.prepend(path);
    }
    return names.size() > 1 && withoutPart(path) == path ? names : QStringList{path};
} catch (const Error&) {
    return {path};
}

QString withoutPart(const QString& name) {
    return name.chopped(partIn(name).capturedLength());
}

codec::Stored codec::readPart(const QString& name, Wish wish) {
    const QRegularExpressionMatch part = partIn(name);
    StackView& view = wish.stack;
    for (int group = 1; int* step : {&view.series, &view.z, &view.t}) {
        *step = part.hasCaptured(group) ? part.captured(group).toInt() - 1 : *step;
        ++group;
    }
    const StackView wanted = view;
    view.z = view.z == StackView::each ? 0 : view.z;
    view.t = view.t == StackView::each ? 0 : view.t;
    const QString path = name.chopped(part.capturedLength());
    Stored stored = readStored(path, wish);
    const StackFacts& facts = stored.depth.stack;
    const qint64 count = qint64{wanted.z == StackView::each ? facts.slices : 1} *
                         (wanted.t == StackView::each ? facts.times : 1);
    if (count > 1) {
        const StackFacts corner{.slices = std::min(facts.slices, 2), .times = std::min(facts.times, 2)};
        throw Error(
            fill(tr("Each slice or time counts as an image, so the file is %1 images and not one."), count),
            fill(tr("Name one of them, such as \"%1\"."),
                 QFileInfo(path).fileName() + partsOf(corner, wanted).first()),
            Error::Kind::Ambiguous);
    }
    return stored;
}

} // namespace pupil
