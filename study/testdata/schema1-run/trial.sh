cd "$BOLAB_TRIAL_DIR"
test "$INTERRUPT" = $BOLAB_TRIAL && { kill -INT $PPID; sleep 60; }
test $BOLAB_FIDELITY_DONE = 0 || test "$(cat epoch-$BOLAB_FIDELITY_DONE)" = $1 || exit 1
echo $1 > epoch-$2
echo from $BOLAB_FIDELITY_DONE to $2
echo $1
