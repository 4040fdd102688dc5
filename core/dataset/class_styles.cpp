#include "core/dataset/class_styles.h"

#include "core/base/palette.h"

namespace pupil {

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
            std::ranges::min(distinctColours, {}, [&](quint32 colour) { return uses.value(colour); });
        ++uses[info->style.colour];
        if (info->style.key.isEmpty()) {
            info->style.key = freeKeys.left(1);
            freeKeys.remove(0, 1);
        }
    }
    return classes;
}

} // namespace pupil
