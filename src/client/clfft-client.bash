# Bash completion for clfft-client. The flags come from the client's own help.
_clfft_client() {
  local word=${COMP_WORDS[COMP_CWORD]} choices
  case ${COMP_WORDS[COMP_CWORD - 1]} in
    --trace | --plot | --compare | --report)
      compopt -o default
      COMPREPLY=()
      return
      ;;
    --inLayout | --outLayout) choices="1 2 3 4 5" ;;
    --precision) choices="single double" ;;
    --storage) choices="full half" ;;
    --effort) choices="full quick" ;;
    --integers) choices=$(echo {,u}int{8,16,32}) ;;
    --form) choices="plain magnitude power" ;;
    --spectrum) choices="half whole" ;;
    --kind) choices=$(echo c2c r2c c2r d{c,s}t{1..4} {,r}{,l}{conv,corr}) ;;
    *) choices=$("${COMP_WORDS[0]}" --help 2>/dev/null | sed -nE 's/^  (-. \[ )?(--[[:alnum:]-]+).*/\2/p') ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -F _clfft_client clfft-client clFFT-client
