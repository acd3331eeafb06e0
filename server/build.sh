# Sourced by the project's scripts, which set $home to the checkout. Points JAVA_HOME at a JDK 25.

fail() {
    echo "serac: $1" >&2
    exit 1
}

find_jdk() {
    for jdk in "$@"; do
        if [ -x "$jdk/bin/javac" ] && grep -qs '^JAVA_VERSION="25[."-]' "$jdk/release"; then
            export JAVA_HOME="$jdk"
            return
        fi
    done
    fail "JDK 25 was not found: install it from https://adoptium.net or your package manager, or set SERAC_JAVA_HOME to its folder"
}

quiet_maven() {
    command -v mvn > /dev/null || fail "Maven was not found: install it from https://maven.apache.org or your package manager"
    mkdir -p "$home/target"
    mvn --batch-mode "$@" < /dev/null > "$home/target/build.log" 2>&1 || fail "the build failed; see $home/target/build.log"
}

# build_if_stale MODULE JAR: packages the module and those it needs, unless its jar is newer than every source
build_if_stale() (
    cd "$home"
    if [ -f "$1/target/$2" ] && [ -z "$(find pom.xml ./*/pom.xml ./*/src -path '*/src/test' -prune -o -newer "$1/target/$2" -print)" ]; then
        return
    fi
    echo "Building Serac (the first build downloads Trino and takes a few minutes)..." >&2
    quiet_maven --projects "$1" --also-make -Dmaven.test.skip package
)

if [ -n "${SERAC_JAVA_HOME:-}" ]; then
    find_jdk "$SERAC_JAVA_HOME"
else
    find_jdk "${JAVA_HOME:-}" "$(readlink -f "$(command -v javac)" | sed 's,/bin/javac$,,')" /usr/lib/jvm/* /opt/java/* \
        /Library/Java/JavaVirtualMachines/*/Contents/Home /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
        ~/.sdkman/candidates/java/* ~/.jdks/*
fi

# Java decodes arguments and file names by the locale
[ "$(locale charmap 2> /dev/null)" = UTF-8 ] || export LC_ALL=C.UTF-8
