#include "core/dataset/class_styles.h"

namespace pupil {
namespace {

/// Okabe and Ito's colours, then four of Paul Tol's: colour-blind people can tell them apart.
constexpr auto palette = std::to_array<quint32>(
    {0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9, 0xd55e00, 0x999933, 0xaa4499, 0x44aa99, 0xcc6677});

} // namespace

QList<ClassInfo> styledClasses(const QStringList& names, const ClassBook& book) {
    QList<ClassInfo> classes(names.size());
    QString freeKeys = classKeys;
    QHash<quint32, int> uses;
    QList<ClassInfo*> unstyled;
    for (qsizetype i = 0; i < names.size(); ++i) {
        ClassInfo& info = classes[i];
        info.name = names[i];
        if (!book.styles.contains(info.name)) {
            unstyled << &info;
            continue;
        }
        info.style = book.styles[info.name];
        ++uses[info.style.colour];
        // Two classes that were styled under different rules may claim the same key.
        info.style.key = freeKeys.contains(info.style.key) ? info.style.key : QString();
        freeKeys.remove(info.style.key);
    }
    // A class that is named like a key, as digits are, gets that key.
    for (ClassInfo* info : unstyled) {
        if (info->name.size() == 1 && freeKeys.contains(info->name.toLower())) {
            info->style.key = info->name.toLower();
            freeKeys.remove(info->style.key);
        }
    }
    for (ClassInfo* info : unstyled) {
        info->style.colour =
            std::ranges::min(palette, {}, [&](quint32 colour) { return uses.value(colour); });
        ++uses[info->style.colour];
        if (info->style.key.isEmpty()) {
            info->style.key = freeKeys.left(1);
            freeKeys.remove(0, 1);
        }
    }
    return classes;
}

} // namespace pupil
